Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: orders
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
      KeySchema: [{AttributeName: id, KeyType: HASH}]
  Worker:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: nodejs22.x
      Handler: index.handler
      Code: {S3Bucket: acme-code, S3Key: worker.zip}
      Role: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/worker
      Timeout: 30
      Environment:
        Variables:
          TABLE: !Ref Orders
